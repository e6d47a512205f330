-- Take back the tickets that no live worker will close, and say which may have been paid for.

local ADOPTION_S = 3 -- After a wipe, live workers have this long to speak up for their calls.

local alive = {}
for _, worker in ipairs(redis.call('ZRANGEBYSCORE', LEASES, now, '+inf')) do
  alive[worker] = true
end

local taken = {[RETURNED] = {}, [LOST] = {}}
for _, entry in ipairs(request.tickets) do
  local ticket, issued_in, overdue, unwanted = unpack(entry)
  local value = redis.call('HGET', TICKETS, ticket)
  local verdict
  if not value then
    if issued_in == epoch then
      verdict = RETURNED -- The feeder died between SQL and Redis.
    elseif epoch_age > ADOPTION_S then
      verdict = LOST
    end
  elseif value == RETURNED or value == LOST then
    verdict = value
  elseif value ~= PUBLISHED then
    local state, worker = string.sub(value, 1, 1), string.sub(value, 2)
    if state == CALLING then
      if not alive[worker] then verdict = LOST end
    elseif unwanted or not alive[worker] then
      verdict = RETURNED
    elseif state == SENT and overdue then
      -- Its message was lost, or the worker does not read its queue, which must not grow.
      redis.call('DEL', QUEUE .. worker)
      verdict = RETURNED
    end
  end
  if verdict then
    redis.call('HSET', TICKETS, ticket, verdict)
    table.insert(taken[verdict], ticket)
  end
end
return cjson.encode({returned = unless_empty(taken[RETURNED]), lost = unless_empty(taken[LOST])})
