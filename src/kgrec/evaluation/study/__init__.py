"""What people answered in a study of explanation styles or tones."""
