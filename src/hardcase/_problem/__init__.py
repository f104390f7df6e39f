"""The Problem model, and one loader for each way to store a problem."""
