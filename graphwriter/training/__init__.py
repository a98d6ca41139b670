"""The trainer, and the folder that it keeps."""
