"""What a world must provide, and the parts that it is made from: its settings, its pilots and its pen."""
