-- Seconds on Redis's own clock, which the whole fleet shares.
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
