"""The language pairs on which marks were compared with human markers'. The figures are in docs/accuracy.md."""

MEASURED = {
    ("zh", "en"): "machine and professional translations",
    ("en", "zh"): "students' translations",
    ("en", "ru"): "students' translations",
}
