"""The process that moves results from Redis into SQL, and gives the feeder its turns."""
