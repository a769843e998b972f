"""The ways to replace lives: each as it ends, or a whole generation at once. Births happen here."""
