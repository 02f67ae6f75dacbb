"""The records and enums that Python and the kernel share."""
