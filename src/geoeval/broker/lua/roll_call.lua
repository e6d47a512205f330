-- Forget the dead workers, with their queues, and list the live ones.

for _, worker in ipairs(redis.call('ZRANGEBYSCORE', LEASES, '-inf', now)) do
  redis.call('ZREM', LEASES, worker)
  redis.call('HDEL', HEARTBEATS, worker)
  redis.call('DEL', QUEUE .. worker)
end
return cjson.encode({epoch = epoch, heartbeats = unless_empty(redis.call('HVALS', HEARTBEATS))})
