"""What an exported crowd needs beyond the rules. It is written for the translator, and never run as it is."""
