# Runs the GDScript export for runtimes.py. Godot 3 cannot read a pipe, so it calls a port on this machine.
# It prints floats inexactly, so the numbers go as bytes.
extends SceneTree

const Crowd = preload("crowd.gd")

var crowd = Crowd.new()
var known = {}
var peer = StreamPeerTCP.new()


func _init():
    peer.connect_to_host("127.0.0.1", int(OS.get_environment("PORT")))
    while peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
        OS.delay_msec(1)
    peer.set_no_delay(true)
    while true:
        var size = peer.get_data(4)
        if size[0] != OK:
            break
        var message = StreamPeerBuffer.new()
        message.data_array = size[1]
        var count = message.get_32()
        message = StreamPeerBuffer.new()
        message.data_array = peer.get_data(8 * count)[1]
        var v = []
        for _number in range(count):
            v.append(message.get_double())
        obey(v)
    quit()


func obey(v):
    var items = []
    if v[0] == 0:
        crowd = Crowd.new()
        known = {}
    elif v[0] == 1:
        for i in range(1, v.size(), 4):
            items.append([v[i], v[i + 1], v[i + 2], v[i + 3]])
        crowd.set_walls(items)
    elif v[0] == 3:
        var saved = crowd.save(known.values())
        crowd = Crowd.new()
        items = crowd.restore(saved)
        for id in known.keys():
            known[id] = items.pop_front()
    elif v[0] == 4:
        for i in range(3, v.size()):
            v[i] = char(int(v[i])) if v[i] > 1 else v[i]
        for i in range(3, v.size(), int(v[1])):
            items.append(v.slice(i, i + int(v[1]) - 1))
        crowd.set_tiles(items, v[2])
    elif v[0] == 5:
        var path = crowd.find_path([v[1], v[2]], [v[3], v[4]], v[5])
        items = [path.length, float(path.reaches), path.points.size()]
        for point in path.points:
            items += [point.x, point.y]
        var answer = StreamPeerBuffer.new()
        for number in items:
            answer.put_double(number)
        peer.put_data(answer.data_array)
    else:
        for i in range(2, v.size(), 16):
            var a = known[v[i]] if v[i] in known else Crowd.CrowdAgent.new()
            var names = ["x", "y", "vx", "vy", "radius", "max_speed", "wish_x", "wish_y"]
            for k in range(8):
                a.set(names[k], v[i + 1 + k])
            a.goal = [v[i + 10], v[i + 11]] if v[i + 9] else null
            a.yields = v[i + 12] == 1
            a.priority = v[i + 13]
            a.heading = v[i + 15]
            known[v[i]] = a
            items.append(a)
        for k in range(items.size()):
            var target = int(v[16 + 16 * k])
            items[k].target = items[target] if target >= 0 and target < items.size() else null
        var began = OS.get_ticks_usec()
        crowd.step(items, v[1])
        var reply = StreamPeerBuffer.new()
        reply.put_double((OS.get_ticks_usec() - began) / 1e6)
        reply.put_double(0.0)
        for a in items:
            for number in [a.x, a.y, a.vx, a.vy, a.heading, Crowd.STATUSES.find(a.status)]:
                reply.put_double(number)
        peer.put_data(reply.data_array)
