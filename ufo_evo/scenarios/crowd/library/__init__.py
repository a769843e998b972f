"""What a crowd library has beyond the rules. It is in their subset, and runs only once it is translated."""
