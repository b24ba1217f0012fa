-- Presence and room placement for all nodes. Redis runs one call at a time, so no two nodes can both
-- admit a device, take a room's last chair, or open a room for the same joins.
--
-- Arguments: the prefix of all names, the calling node, the room size, then orders of three words each.
-- Returns the living nodes, and an answer for each order.
local prefix, node, room_size = ARGV[1], ARGV[2], tonumber(ARGV[3])
local LEASE_MS = 10000

local nodes = prefix .. ':nodes' -- a set
local owners = prefix .. ':owners' -- device key -> node
local rooms = prefix .. ':rooms' -- rooms, sorted by size
local function chairs(owner) return prefix .. ':chairs:' .. owner end -- device key -> room, or '' while saving
local function lease(owner) return prefix .. ':lease:' .. owner end
local function door(owner) return prefix .. ':door:' .. owner end -- a channel, for knocks

local function stand(owner, key)
  local room = redis.call('HGET', chairs(owner), key)
  if room and room ~= '' then
    redis.call('HSET', chairs(owner), key, '')
    if tonumber(redis.call('ZINCRBY', rooms, -1, room)) <= 0 then redis.call('ZREM', rooms, room) end
  end
end

local function release(owner, key)
  stand(owner, key)
  if redis.call('HDEL', chairs(owner), key) == 1 then redis.call('HDEL', owners, key) end
end

local function forget(owner)
  for _, key in ipairs(redis.call('HKEYS', chairs(owner))) do release(owner, key) end
  redis.call('SREM', nodes, owner)
end

local function hold(key, room)
  local owner = redis.call('HGET', owners, key)
  if owner and owner ~= node then
    return redis.call('HGET', chairs(owner), key) == '' and 'saving' or 'playing', owner
  end
  stand(node, key)
  redis.call('HSET', owners, key, node)
  redis.call('HSET', chairs(node), key, room)
  if room ~= '' then redis.call('ZINCRBY', rooms, 1, room) end
  return room
end

local verbs = { hold = hold }

function verbs.open()
  forget(node)
  redis.call('SADD', nodes, node)
end

function verbs.join(key, new_room)
  local emptiest = redis.call('ZRANGE', rooms, 0, 0, 'WITHSCORES')
  local answer, owner = hold(key, emptiest[1] and tonumber(emptiest[2]) < room_size and emptiest[1] or new_room)
  if owner then redis.call('PUBLISH', door(owner), key) end
  return answer
end

function verbs.stand(key) stand(node, key) end

function verbs.release(key) release(node, key) end

-- A killed process stops listening at once. A lost machine is found out by its lease.
local function listens(owner) return redis.call('PUBSUB', 'NUMSUB', door(owner))[2] > 0 end

if not listens(node) or ARGV[4] ~= 'open' and redis.call('SISMEMBER', nodes, node) == 0 then
  return redis.error_reply('LOST the others took this node for dead')
end
redis.call('SET', lease(node), '', 'PX', LEASE_MS)
for _, other in ipairs(redis.call('SMEMBERS', nodes)) do
  if redis.call('EXISTS', lease(other)) == 0 or not listens(other) then forget(other) end
end

local answers = {}
for i = 4, #ARGV, 3 do
  answers[#answers + 1] = verbs[ARGV[i]](ARGV[i + 1], ARGV[i + 2]) or ''
end
return { redis.call('SMEMBERS', nodes), answers }
