"""Makes synthetic photographs: text is set on paper or a board, and then seen through a poor camera."""

import io
import shutil
import subprocess
from functools import cache

import cv2
import numpy as np
import regex
from PIL import Image, ImageDraw, ImageFont

FAMILIES = {"en": "Noto Serif", "zh": "Noto Serif CJK SC", "ml": "Noto Sans Malayalam", "as": "Noto Sans Bengali"}


@cache
def font_file(family):
    """The path and index of a font, or None if this computer lacks it."""
    if not shutil.which("fc-match"):
        return None
    listed = subprocess.run(["fc-match", "-f", "%{family}\t%{file}\t%{index}", family], capture_output=True, text=True)
    names, path, index = listed.stdout.split("\t")
    return (path, int(index)) if family.partition(":")[0] in names.split(",") else None


def font(family, size):
    path, index = font_file(family)
    return ImageFont.truetype(path, size, index)


def wrapped(paragraph, face, width):
    lines = [""]
    for word in regex.findall(r"\s*(?:\p{Han}\p{P}*|[^\s\p{Han}]+)", paragraph):
        if lines[-1] and face.getlength(lines[-1] + word) > width:
            lines.append(word.lstrip())
        else:
            lines[-1] += word
    return lines


def page(paragraphs, family, size=28, width=800, columns=1, title="", ink="black", paper="white", centred=False):
    """Paragraphs are set apart by half a line. The page is as long as they need."""
    face, margin, pitch = font(family, size), 2 * size, round(1.6 * size)
    measure = (width - (columns + 1) * margin) // columns
    lines = [
        (line, pitch * (1.5 if number == 0 else 1))
        for paragraph in paragraphs
        for number, line in enumerate(wrapped(paragraph, face, measure))
    ]
    depth = -(-len(lines) // columns)
    shares = [lines[start : start + depth] for start in range(0, len(lines), depth)]
    top = size + 2 * pitch * bool(title)
    height = top + max(sum(step for _line, step in share) for share in shares) + margin
    image = Image.new("RGB", (width, round(height)), paper)
    draw = ImageDraw.Draw(image)
    draw.text((width / 2, top), title, ink, font(family, round(1.4 * size)), "ms")
    for column, share in enumerate(shares):
        x, y = margin + column * (measure + margin) + centred * measure / 2, top
        for line, step in share:
            y += step
            draw.text((x, y), line, ink, face, "ms" if centred else "ls")
    return image


def photograph(sheet, seed, slant=0.04, skew=5, blur=1.0, noise=6, shade=0.5, border=0.12):
    """Each corner moves by up to `slant` of the sheet's size. The light falls by `shade` across a cluttered scene."""
    random = np.random.default_rng(seed)
    size = np.array(sheet.size)
    scene_size = (size + 2 * border * size.max()).astype(int)
    scene = cv2.resize(random.uniform(40, 200, (6, 8, 3)).astype(np.float32), scene_size, interpolation=cv2.INTER_CUBIC)
    for _thing in range(12):
        corners = (random.uniform(0, 1, (2, 2)) * scene_size).astype(int).tolist()
        cv2.rectangle(scene, *corners, random.uniform(0, 255, 3).tolist(), int(random.integers(1, 9)))
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    angle = np.radians(random.uniform(-skew, skew))
    rotation = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    seen = (corners - size / 2 + random.uniform(-slant, slant, (4, 2)) * size) @ rotation + scene_size / 2
    transform = cv2.getPerspectiveTransform(corners.astype(np.float32), seen.astype(np.float32))
    cv2.warpPerspective(np.asarray(sheet, np.float32), transform, scene_size, scene, borderMode=cv2.BORDER_TRANSPARENT)
    across = np.add.outer(*(np.linspace(0, random.uniform(-1, 1), length) for length in scene_size[::-1]))
    scene *= (1 - shade * (across - across.min()) / np.ptp(across))[..., None]
    scene = cv2.GaussianBlur(scene, (0, 0), blur) + noise * random.standard_normal(scene.shape, np.float32)
    return Image.fromarray(scene.clip(0, 255).astype(np.uint8))


def saved(image, kind="JPEG", **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()
