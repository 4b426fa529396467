"""What TeX would see: files, macros, displays, rows and chains, with no regard to meaning."""
