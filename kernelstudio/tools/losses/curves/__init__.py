"""The tab that shows each point's loss under each loss function, for the model's f."""
