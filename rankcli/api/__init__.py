"""What `import rankcli` offers. The command line runs the same jobs."""
