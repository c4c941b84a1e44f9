import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from mapkit import InputError
from mapkit.files.images import IMAGE_SUFFIXES, image_size, is_present, load_image

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"


@pytest.fixture
def picture():
    """Four plain quarters, so that every turn and mirror looks different."""
    quarters = np.array([[(200, 30, 30), (30, 200, 30)], [(30, 30, 200), (240, 240, 240)]], np.uint8)
    return Image.fromarray(quarters.repeat(32, axis=0).repeat(48, axis=1))


def difference(a, b):
    assert (a.mode, a.size) == (b.mode, b.size)
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


def refusal(path, **options):
    with pytest.raises(InputError) as caught:
        load_image(path, **options)
    (finding,) = caught.value.findings
    assert finding.file == str(path)
    return finding


@pytest.mark.parametrize("suffix", sorted(IMAGE_SUFFIXES))
def test_every_format_gives_the_same_picture(tmp_path, picture, suffix):
    path = tmp_path / f"map{suffix}"
    picture.save(path)
    assert image_size(path, dpi=72) == picture.size
    assert difference(load_image(path, dpi=72), picture) < 4


@pytest.mark.parametrize(("mode", "suffix"), [("P", "png"), ("L", "png"), ("1", "tif"), ("CMYK", "jpg"), ("LA", "png")])
def test_modes_become_rgb(tmp_path, picture, mode, suffix):
    picture.convert(mode).save(path := tmp_path / f"map.{suffix}")
    assert difference(load_image(path), picture.convert(mode).convert("RGB")) < 3


@pytest.mark.parametrize(("white", "kind", "suffix"), [(65535, "u2", "png"), (4095, "u2", "tif"), (1, "f4", "tif")])
def test_deep_grey_is_scaled_and_not_clipped(tmp_path, white, kind, suffix):
    Image.fromarray((np.array([[0, 0.25, 1]]) * white).astype(kind)).save(path := tmp_path / f"map.{suffix}")
    assert np.asarray(load_image(path))[0, :, 0].tolist() == [0, 64, 255]


@pytest.mark.parametrize("suffix", ["png", "gif", "webp"])
def test_transparent_parts_are_white(tmp_path, suffix):
    layer = Image.new("RGBA", (8, 8), (0, 0, 0, 0))
    layer.putpixel((0, 0), (0, 0, 0, 255))
    layer.save(path := tmp_path / f"map.{suffix}", lossless=True)
    loaded = load_image(path)
    assert (loaded.getpixel((0, 0)), loaded.getpixel((5, 5))) == ((0, 0, 0), (255, 255, 255))


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_once(tmp_path, picture, suffix, orientation):
    exif = picture.getexif()
    exif[0x0112] = orientation
    picture.save(path := tmp_path / f"map.{suffix}", exif=exif)
    upright, loaded = ImageOps.exif_transpose(picture), load_image(path)
    assert difference(loaded, upright) < 4
    assert image_size(path) == upright.size
    loaded.save(copy := tmp_path / f"copy.{suffix}")
    assert difference(load_image(copy), upright) < 6


@pytest.mark.parametrize("suffix", ["tif", "pdf"])
def test_pages_count_from_one(tmp_path, picture, suffix):
    picture.save(path := tmp_path / f"map.{suffix}", save_all=True, append_images=[Image.new("RGB", (20, 10))])
    assert load_image(path, page=2, dpi=72).size == image_size(path, page=2, dpi=72) == (20, 10)
    for page in (0, 3):
        assert "has 2 pages" in refusal(path, page=page).message


def test_dpi_sets_the_size_of_a_pdf(tmp_path, picture):
    picture.save(path := tmp_path / "map.pdf")
    assert load_image(path, dpi=144).size == image_size(path, dpi=144) == (192, 128)
    assert refusal(path, dpi=0).code == "image-dpi"
    assert refusal(path, dpi=100_000).code == "image-too-large"


def test_the_content_decides_the_format(tmp_path, picture):
    picture.save(path := tmp_path / "map.jpg", "PNG")
    assert difference(load_image(path), picture) == 0


@pytest.mark.parametrize("before", [b"\n", b"\xef\xbb\xbf", b"Content-Type: application/pdf\r\n\r\n"])
def test_a_pdf_may_have_something_before_its_header(tmp_path, picture, before):
    picture.save(path := tmp_path / "map.pdf")
    path.write_bytes(before + path.read_bytes())
    assert image_size(path, dpi=72) == picture.size
    assert difference(load_image(path, dpi=72), picture) < 4


def test_a_damaged_exif_tag_does_not_stop_the_turn(tmp_path, picture):
    tags = struct.pack("<HHII", 0x0112, 3, 1, 6) + struct.pack("<HHI4s", 0x011A, 2, 3, b"ab")
    picture.save(path := tmp_path / "map.jpg", exif=b"Exif\0\0II*\0\x08\0\0\0\x02\0" + tags + bytes(4))
    assert difference(load_image(path), picture.rotate(-90, expand=True)) < 4


def png_header(width, height):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)) + chunk(b"IDAT")


def test_the_size_limit_is_checked_on_the_header(tmp_path):
    limit = Image.MAX_IMAGE_PIXELS
    (path := tmp_path / "map.png").write_bytes(png_header(20_000, 20_000))
    assert image_size(path) == (20_000, 20_000)
    path.write_bytes(png_header(20_001, 20_000))
    assert refusal(path).code == "image-too-large"
    assert limit == Image.MAX_IMAGE_PIXELS


@pytest.mark.parametrize("suffix", sorted(IMAGE_SUFFIXES))
@pytest.mark.parametrize("share", [0, 0.02, 0.6])
def test_a_cut_off_file(tmp_path, suffix, share):
    noise = np.random.default_rng(1).integers(0, 256, (64, 64, 3), np.uint8)
    Image.fromarray(noise).save(path := tmp_path / f"map{suffix}")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    assert refusal(path).code == "image-cut-off"


def test_files_that_are_no_image(tmp_path, picture):
    (text := tmp_path / "notes.png").write_text("hexes")
    (pointer := tmp_path / "pointer.png").write_bytes(POINTER)
    picture.save(real := tmp_path / "map.png")
    missing = tmp_path / "missing.png"
    codes = [refusal(path).code for path in (text, pointer, missing, tmp_path)]
    assert codes == ["not-an-image", "image-lfs-pointer", "image-missing", "image-unreadable"]
    assert [is_present(path) for path in (real, text, pointer, missing)] == [True, True, False, False]
