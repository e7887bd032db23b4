"""Reads and writes documents, archives and spreadsheets. Nothing here touches the database."""
