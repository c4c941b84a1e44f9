const swipe = document.querySelector(".swipe");
const slider = document.querySelector("#swipe");
const show = () => swipe.style.setProperty("--at", `${slider.value}%`);

function drag(event) {
  if (event.buttons !== 1 || event.target.closest("a")) return;
  const box = swipe.getBoundingClientRect();
  slider.value = (100 * (event.clientX - box.left)) / box.width;
  show();
}

slider.addEventListener("input", show);
swipe.addEventListener("pointerdown", drag);
swipe.addEventListener("pointermove", drag);
document.querySelector("#enlarge").addEventListener("change", (event) => {
  swipe.parentElement.classList.toggle("enlarged", event.target.checked);
});
show();
