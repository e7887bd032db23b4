"""Every write. Views, commands and tasks are thin callers of these."""
