"""The language pairs on which marks were compared with human markers'. The figures are in docs/accuracy.md."""

MEASURED = {
    ("zh", "en"): "machine and professional translations",
    ("en", "zh"): "students' translations",
    ("en", "ml"): "machine translations",
    ("en", "as"): "machine translations. It was poor, so check every script yourself.",
    ("en", "ru"): "students' sentences. It was poor, so check every script yourself.",
}
