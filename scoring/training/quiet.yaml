# Without this, pyswarms replaces the root log handlers and writes report.log into the working folder.
version: 1
incremental: true
