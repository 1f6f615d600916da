"""Pages of a systematic review: its stages, its full texts and the PRISMA diagram."""
