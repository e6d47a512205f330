-- SQL has these entries and tickets now, so Redis can forget them.

for _, ticket in ipairs(request.tickets) do
  redis.call('HDEL', TICKETS, ticket)
end
for _, entry in ipairs(request.entries) do
  redis.call('XDEL', request.stream, entry)
end
-- A stream exists only while it holds results. A private Redis is saved at exit if one does.
if #request.entries > 0 and redis.call('XLEN', request.stream) == 0 then
  redis.call('DEL', request.stream)
end
return '{}'
