-- The start of every script: the request, the time, the keys and the epoch.

local request = cjson.decode(ARGV[1])

-- Seconds on Redis's own clock, which the whole fleet shares, unless the client was given a clock.
local now = tonumber(request.now)
if not now then
  local time = redis.call('TIME')
  now = time[1] + time[2] / 1e6
end

local EPOCH = 'geoeval:epoch'
local LEASES = 'geoeval:leases'         -- worker -> the time at which it counts as dead
local HEARTBEATS = 'geoeval:heartbeats' -- worker -> what it says of itself
local TICKETS = 'geoeval:tickets:v' .. PROTOCOL -- ticket -> a state below, then its worker
local QUEUE = 'geoeval:queue:'

local SENT, HELD, CALLING = 's', 'h', 'c'
-- These three have no worker. They stay until SQL has the fact.
local PUBLISHED, RETURNED, LOST = 'd', 'r', 'l'

-- An epoch is one life of Redis. A restart may bring back an old copy of the data, in which paid
-- tickets look unpaid, so it is treated as a wipe. Only the results are kept.
local boot = string.match(redis.call('INFO', 'server'), 'run_id:(%x+)') or ''
local life = redis.call('HMGET', EPOCH, 'boot', 'id', 'since')
local epoch, since = life[2], tonumber(life[3])
if life[1] ~= boot then
  for _, worker in ipairs(redis.call('ZRANGE', LEASES, 0, -1)) do
    redis.call('DEL', QUEUE .. worker)
  end
  redis.call('DEL', LEASES, HEARTBEATS, TICKETS)
  epoch = string.format('%.0f', now * 1e3) .. string.sub(boot, 1, 4)
  since = request.first_start and 0 or now
  redis.call('HSET', EPOCH, 'boot', boot, 'id', epoch, 'since', since)
end
-- Results of another protocol are never read, so its tickets count as those of another epoch.
epoch = epoch .. 'v' .. PROTOCOL
local epoch_age = now - since

-- cjson cannot tell an empty list from an empty object, so empty lists are left out of replies.
local function unless_empty(list)
  if #list > 0 then return list end
end
