"""What the answers and the model come to: verdicts, stopping, audits, reports and exports."""
