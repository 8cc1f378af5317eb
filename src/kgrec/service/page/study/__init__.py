"""The page's study mode: showing participants styles or tones, and saving their answers."""
