"""Every refusal, alert and reason as a sentence, and the one way to write an amount or a time."""
