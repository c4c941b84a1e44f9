/** A binary heap, which gives the least item by `compare` first. */
export class PriorityQueue {
  #items = [];
  #compare;

  constructor(compare) {
    this.#compare = compare;
  }

  get size() {
    return this.#items.length;
  }

  push(item) {
    const items = this.#items;
    let at = items.length;
    for (; at > 0 && this.#compare(item, items[(at - 1) >> 1]) < 0; at = (at - 1) >> 1) items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }

  pop() {
    const items = this.#items;
    const [least, last] = [items[0], items.pop()];
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && this.#compare(items[child + 1], items[child]) < 0) child += 1;
      if (this.#compare(last, items[child]) <= 0) break;
      items[at] = items[child];
    }
    if (items.length) items[at] = last;
    return least;
  }
}
