"""What workers do. A job of kind "module.function" runs that function of this package."""
