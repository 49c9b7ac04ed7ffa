"""What every part needs: errors, progress, threads, memory and safe writing."""
