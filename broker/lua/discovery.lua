-- Finds a provider's own limit from its 429s.
--
-- The rate starts low and grows with every call. When calls are rejected, the number that the
-- provider accepted in the second before is its limit, as near as we can know. The rate drops to
-- just below that level, and creeps up again, ever faster, until the next rejection.

local START_RATE, RAMP_STEP = 50, 4 -- calls a second, and what each call adds to that
local SLOTS = 10                    -- slots of history a second
local HISTORY_S = 3
local HOLD_FROM_S = 3 -- A shorter Retry-After delays only its own call: it is mostly rounding.

local function count(pace, series, at, calls)
  local slot = math.floor(at * SLOTS)
  pace[series][slot] = (pace[series][slot] or 0) + calls
end

-- The calls of a series that were granted in the `span` seconds up to `at`.
local function during(pace, series, at, span)
  local from, total = (at - span) * SLOTS, 0
  for slot = math.floor(from), math.floor(at * SLOTS) do
    total = total + (pace[series][slot] or 0) * math.min(1, slot + 1 - from)
  end
  return total
end

local function new_pace()
  return {ramp = START_RATE, sent = {}, rejected = {}, falls = 0}
end

local function forget_old(pace)
  for _, series in ipairs({pace.sent, pace.rejected}) do
    for slot in pairs(series) do
      if slot < (now - HISTORY_S) * SLOTS then series[slot] = nil end
    end
  end
end

-- Calls a second. A user who declared a limit gets no slow start.
local function found_rate(pace, declared)
  if not pace.level then
    return declared and math.huge or pace.ramp
  end
  local calm_s = math.max(0, now - pace.cut_at)
  local growth = 0.01 * calm_s + (calm_s / pace.patience_s) ^ 4
  return 0.97 * pace.level * math.exp(math.min(growth, 20))
end

local function note_granted(pace, calls)
  count(pace, 'sent', now, calls)
  pace.ramp = pace.ramp + RAMP_STEP * calls
end

-- Some providers reject a share of calls at any rate. The level then falls second after second,
-- which it does not under a real limit. That share is put up with for a minute.
local function watch_for_noise(pace, level, share)
  local check = pace.check
  if check and now - check.at < 1 then return end
  local fell = check and now - check.at < 4 and level < 0.97 * check.level and share < 0.5
  pace.falls = fell and pace.falls + 1 or 0
  pace.shares = fell and pace.shares + share or 0
  pace.check = {at = now, level = level}
  if pace.falls >= 3 then
    pace.noise, pace.noise_until = math.min(0.5, 2 * pace.shares / pace.falls + 0.02), now + 60
    pace.falls, pace.shares = 0, 0
  end
end

local function cut(pace, level, rate)
  local calm_s = now - (pace.cut_at or 0)
  if calm_s > 1.5 then pace.before = math.min(rate, math.max(level, pace.level or START_RATE)) end
  if calm_s > 10 then pace.troubled_at = now end
  -- A short spell of rejections must not bring the run to a crawl.
  pace.level = math.max(level, now - pace.troubled_at < 20 and 2 or 0.1)
  pace.cut_at = math.max(now, pace.hold_until or 0)
  -- After a deep cut the limit may lift as fast as it came. A steady one is probed gently, and
  -- the more gently the lower it is, because each probe costs a rejected call.
  local deep = pace.level < 0.5 * pace.before
  pace.patience_s = deep and 2.5 or 8 * math.max(1, math.sqrt(20 / pace.level))
end

-- A call granted at the time `at` came back as a rate limit.
local function note_rejected(pace, declared, at, retry_after_s)
  local rate = found_rate(pace, declared)
  local news = at > (pace.cut_at or 0)
  count(pace, 'rejected', at, 1)
  local sent, rejected = during(pace, 'sent', at, 1), during(pace, 'rejected', at, 1)
  local accepted = sent - rejected

  if retry_after_s >= HOLD_FROM_S then
    pace.hold_until = math.max(pace.hold_until or 0, now + retry_after_s)
    if news then cut(pace, math.min(rate, math.max(sent, START_RATE)) / 2, rate) end
    return
  end
  if now - at > HISTORY_S - 1 then -- too slow to be measured
    if news then cut(pace, math.min(rate, during(pace, 'sent', now, 1)) * 0.9, rate) end
    return
  end

  local tolerated = declared and 0.3 or 0
  if now < (pace.noise_until or 0) then tolerated = math.max(tolerated, pace.noise) end
  if tolerated > 0 and rejected <= tolerated * sent + 2 then return end

  if not pace.level then
    local recent = during(pace, 'rejected', at, 0.1)
    local sudden = recent >= 3 and recent >= 0.3 * during(pace, 'sent', at, 0.1)
    if not (sudden or (rejected >= 5 and rejected >= 0.03 * sent)) then return end
    pace.hold_until = now + 1 -- The provider's window is full, and has to empty.
    cut(pace, accepted, rate)
  elseif accepted >= 3 then
    watch_for_noise(pace, math.min(rate, accepted), rejected / sent)
    cut(pace, math.min(news and rate or pace.level, accepted), rate)
  elseif news then -- too few calls to measure by
    cut(pace, math.min(rate, 4) * 0.7, rate)
  end
end
