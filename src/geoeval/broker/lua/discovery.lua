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
  return {ramp = START_RATE, sent = {}, rejected = {}, cut_at = 0}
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
  if pace.level then
    local calm_s = math.max(0, now - pace.cut_at)
    local growth = math.exp(math.min(0.01 * calm_s + (calm_s / pace.patience_s) ^ 4, 1))
    if growth < 2 then return 0.97 * pace.level * growth end
    -- The limit has lifted, so look for it as at the start.
    pace.ramp, pace.level = 2 * pace.level, nil
  end
  return declared and math.huge or pace.ramp
end

local function note_granted(pace, calls)
  count(pace, 'sent', now, calls)
  pace.ramp = pace.ramp + RAMP_STEP * calls
  if pace.slide then pace.slide.sent = pace.slide.sent + calls end
end

-- Some providers reject a share of calls at any rate. The level then slides down second after
-- second, which it does not under a real limit. That share is put up with for a minute.
local function is_noise(pace, level)
  local slide = pace.slide
  if not slide or now - slide.at > 10 or level > 1.2 * slide.level then
    pace.slide = {at = now, level = level, falls = 0, sent = 0, rejected = 0}
  elseif now - slide.at >= 1 and level < 0.97 * slide.level then
    slide.at, slide.level, slide.falls = now, level, slide.falls + 1
    if slide.falls >= 4 and slide.rejected < 0.5 * slide.sent then
      pace.noise, pace.noise_until = slide.rejected / slide.sent, now + 60
      pace.slide = nil
      return true
    end
  end
  return false
end

-- A `rough` level may be far too low, and is soon probed. An exact one is probed gently, and the
-- more gently the lower it is, because each probe costs a rejected call.
local function cut(pace, level, rough)
  if now - pace.cut_at > 10 then pace.troubled_at = now end
  -- A short spell of rejections must not bring the run to a crawl.
  local long_trouble = now - pace.troubled_at > 20
  pace.level = math.max(level, long_trouble and 0.1 or 2)
  pace.cut_at = math.max(now, pace.hold_until or 0)
  local gentle_s = 8 * math.max(1, math.sqrt(25 / pace.level))
  pace.patience_s = rough and not (long_trouble and pace.level < 2) and 3 or gentle_s
end

-- A call granted at the time `at` came back as a rate limit.
local function note_rejected(pace, declared, at, retry_after_s)
  local rate = found_rate(pace, declared)
  local news = at > pace.cut_at -- Otherwise it was under way before the last cut.
  count(pace, 'rejected', at, 1)
  if pace.slide then pace.slide.rejected = pace.slide.rejected + 1 end
  local sent, rejected = during(pace, 'sent', at, 1), during(pace, 'rejected', at, 1)
  local accepted = sent - rejected

  if retry_after_s >= HOLD_FROM_S then
    pace.hold_until = math.max(pace.hold_until or 0, now + retry_after_s)
    if news then cut(pace, math.min(rate, math.max(sent, START_RATE)) / 2, true) end
    return
  end
  if now - at > HISTORY_S - 1 then -- too slow to be measured
    if news then cut(pace, math.min(rate, during(pace, 'sent', now, 1)) * 0.9, true) end
    return
  end

  local noise = now < (pace.noise_until or 0) and pace.noise or 0
  local tolerated = math.max(declared and 0.3 or 0, 1.5 * noise)
  if tolerated > 0 and rejected <= tolerated * sent + 3 then return end

  if not pace.level then
    local recent = during(pace, 'rejected', at, 0.1)
    local share = recent / math.max(1, during(pace, 'sent', at, 0.1))
    local sudden = (recent >= 3 and share >= 0.5) or (recent >= 8 and share >= 0.1)
    local lasting = during(pace, 'sent', at - 1, 0.5) > 0 and rejected >= 2 + 0.03 * sent
    if sudden or lasting then
      pace.hold_until = now + 1 -- The provider's window is full, and has to empty.
      cut(pace, accepted, accepted < 5)
      -- The calls came in less than a second, so the limit may be well above their number.
      if not lasting then pace.patience_s = math.min(pace.patience_s, 3.5) end
    end
    return
  end

  -- Just after a hold, only a part of the last second had calls.
  local since_hold_s = at - (pace.hold_until or 0)
  if since_hold_s >= 0 and since_hold_s < 0.3 then return end
  if since_hold_s >= 0 then accepted = accepted / math.min(1, since_hold_s) end
  if accepted < 3 then -- too few calls to measure by
    if news then cut(pace, math.min(rate, 4) * 0.7, true) end
  elseif news then
    local level = math.min(rate, accepted / (1 - noise))
    cut(pace, level, is_noise(pace, level) or noise > 0 or rejected > 0.5 * sent)
  else
    pace.level = math.min(pace.level, accepted)
  end
end
