"""Moving, hiding, doors, and where bodies end up."""
