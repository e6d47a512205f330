-- Make tickets valid for their worker. Without this entry, a message buys nothing.

local state = request.epoch == epoch and SENT .. request.worker or RETURNED
for _, ticket in ipairs(request.tickets) do
  redis.call('HSETNX', TICKETS, ticket, state)
end
return '{}'
