-- One group's limits for the whole fleet: requests, tokens and calls in flight.

local BURST_S = 0.05 -- Unused allowance lasts this long, so a stall is not followed by a flood.
local USED = 0.99    -- Of a stated rate. The provider counts calls as they arrive, and some are late.
local REJOIN_S = 1.5 -- After a wipe, live workers state their calls in flight within this time.
local SLOT_POLL_S = 0.015
local IDLE_S = 600   -- A group unused for this long is forgotten, with the rate found for it.

-- Runs may give one group different limits. The strictest that was stated lately holds.
local function strictest(group, name, stated, lasts_s)
  local known = group.limits[name]
  if known and known.expires < now then known = nil end
  if stated and (not known or stated <= known.value) then
    known = {value = stated, expires = now + lasts_s}
  end
  group.limits[name] = known
  return known and known.value or math.huge
end

-- Workers state their calls in flight afresh each time, so no count can drift. A worker leaves
-- each of the others its fair share, if they want it.
local function free_slots(group, limit, ask)
  group.workers[request.worker] = nil
  local others = {}
  for worker, load in pairs(group.workers) do
    if tonumber(redis.call('ZSCORE', LEASES, worker) or 0) > now then
      others[#others + 1] = load
    else
      group.workers[worker] = nil
    end
  end
  local free, share = limit - ask.in_flight, math.floor(limit / (#others + 1))
  for _, load in ipairs(others) do
    local wanted = now - load.at < 1 and load.in_flight + load.waiting or 0
    free = free - math.max(load.in_flight, math.min(wanted, share))
  end
  return free
end

-- Take a worker's news of one group, and grant as many of its waiting tickets as the limits allow.
-- `start_call(ticket)` claims a ticket for a call, and is false if the ticket is not the worker's.
local function admit(ask, start_call)
  local key = 'geoeval:limit:' .. epoch .. ':' .. ask.group
  local stored = redis.call('GET', key)
  local group = stored and cmsgpack.unpack(stored)
    or {limits = {}, workers = {}, pace = new_pace(), next_call = now, next_token = now}
  local pace = group.pace
  forget_old(pace)

  local rpm, tpm = strictest(group, 'rpm', ask.rpm, 2), strictest(group, 'tpm', ask.tpm, 2)
  local declared = rpm < math.huge or tpm < math.huge
  rpm = math.min(USED * rpm, 0.98 * strictest(group, 'header_rpm', ask.header_rpm, 60))
  tpm = math.min(USED * tpm, 0.98 * strictest(group, 'header_tpm', ask.header_tpm, 60))
  for _, rejection in ipairs(ask.rejections or {}) do
    note_rejected(pace, declared, rejection[1], rejection[2])
  end
  local call_s = math.max(60 / rpm, 1 / found_rate(pace, declared))
  local token_s = 60 / tpm

  -- next_call and next_token are the times from which the next call is allowed.
  local opens = math.max(pace.hold_until or 0, since + REJOIN_S)
  local earliest = math.max(now - BURST_S, opens)
  group.next_call = math.max(math.min(group.next_call, now + call_s), earliest)
  group.next_token = math.max(group.next_token + (ask.extra_tokens or 0) * token_s, earliest)

  local free = free_slots(group, strictest(group, 'concurrency', ask.concurrency, 2), ask)
  local granted, denied, wait_s, paced = 0, {}, 0, false
  for _, wanted in ipairs(ask.tickets or {}) do
    wait_s = math.max(group.next_call - now, group.next_token - now, 0)
    paced = wait_s > 0 and granted < free
    if granted >= free then wait_s = math.max(wait_s, SLOT_POLL_S) end
    if wait_s > 0 then break end
    if start_call(wanted[1]) then
      granted = granted + 1
      group.next_call = group.next_call + call_s
      group.next_token = group.next_token + wanted[2] * token_s
    else
      denied[#denied + 1] = wanted[1]
    end
  end

  note_granted(pace, granted)
  group.workers[request.worker] = {
    in_flight = ask.in_flight + granted, waiting = ask.waiting - granted - #denied, at = now,
  }
  redis.call('SET', key, cmsgpack.pack(group), 'EX', IDLE_S)
  return {granted = granted, denied = unless_empty(denied), wait_s = wait_s, paced = paced}
end
