"""Reads photographs and scans: pictures → regions → rapid or tesseract → layout → paragraphs. `reading` runs them.

Only `pictures` and `records` are for the web process. The rest import OpenCV and onnxruntime.
"""
