"""What the answers say about their own quality: agreement and suspected errors."""
