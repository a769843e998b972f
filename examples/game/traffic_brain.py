# A brain evolved by ufo_evo to reach a goal without touching other agents or the walls. It needs no library.
#
# Units: pixels and seconds. An agent is a disc of RADIUS. The arena runs from (0, 0) at the top left to
# (width, height); y points down. For other units, scale positions and velocities on the way in so that your
# agents' radius becomes RADIUS, and scale the result back.
#
# Tick: 1/60 s. Each tick, first call steer for every agent, and then move them all:
#
#     dx, dy = the result - (vx, vy), cut to a length of at most MAX_ACCELERATION / TICK_RATE
#     vx += dx;  vy += dy
#     x += vx / TICK_RATE;  y += vy / TICK_RATE
#
# An agent has arrived once it is within REACH of its goal. neighbours holds the other agents, never the agent
# itself. Those out of SIGHT are ignored. The brain expects them to use it too, and to do their share.
#
# Edit freely: a later export keeps an edited file under another name.

import math

TICK_RATE = 60.0
SIGHT = 100.0
MAX_SPEED = 80.0
RADIUS = 25.0
MAX_ACCELERATION = 480.0
REACH = 30.0
TIGHT = 0.1
LANE = 1.2
WALL_DEPTH = 0.5
TINY = 0.001
PULL = 4.7578907
DRAG = 3.6357982

# A matrix for each layer, and a row for each neuron: its input weights, then a bias that is subtracted.
LAYERS = [
    [
        [0.41244784, -1.2407682, 2.4921727, -0.16202809, 0.23762205, -0.08227142, -0.42726564, 3.1634429, 2.0726943, -2.789068, 1.4501857],
        [-1.8545494, 6.073123, 1.7630113, 0.1561648, -1.4874597, 0.104389235, 0.4879902, -0.22580661, 2.4421077, 0.347412, 6.8119493],
        [-1.5715146, -0.5262328, 1.7128087, 1.5012513, 2.4497552, -2.7182426, 1.681274, 0.1164931, -1.4243741, 0.8899413, -0.42464447],
        [0.11582251, 0.18285866, -1.2415681, -0.41485256, -0.71446425, -0.96094173, 2.6602604, 0.4484706, 3.6773303, 2.3909347, 3.458567],
        [-0.0062810504, 1.4288234, -0.46910012, 1.1142498, 0.08591535, -0.08816585, 0.022289904, -1.3583294, -0.465862, -0.9709065, 2.3780775],
        [3.1398516, 2.8869271, -0.26667938, 1.4181978, -1.9406708, 1.0873442, -3.2745423, -2.322682, -0.26300657, 1.0412083, -4.267055],
        [-1.223528, -2.4868226, 0.98544127, 0.90305007, 1.2475153, -1.5660017, 0.63748723, -0.512874, -1.9268582, -1.7408578, 3.0018442],
        [-0.56403065, 2.0720518, -0.10651109, -0.49195433, 0.788815, 0.23697774, 1.8799243, -0.5661542, 2.875892, -1.2597407, -2.0061805],
        [3.4418843, -2.2460957, 2.0401554, -0.1962026, -1.3429036, -0.083489165, -0.40581867, -0.68432844, 2.9007306, 0.52051544, -0.5511467],
        [-2.8538945, 1.3608224, 0.58430564, -1.2986335, -0.15140542, 0.10678267, 1.8258151, 0.850993, -1.4636154, 2.3020353, 1.4882488],
        [-0.22677751, -0.4789073, -0.05241918, -0.61177284, -0.15890916, 0.4346688, 0.78769076, -0.78033704, -3.9567418, -1.5256197, -0.3771642],
        [2.289146, -3.1886764, -1.0582963, 1.4653119, 1.6701286, -0.6514158, -1.1113878, -0.59362274, 0.6292569, 2.5069969, -3.2768798],
    ],
    [
        [-0.047832757, -5.9869647, -0.058972627, -1.6764376, -0.26722953, -1.3242599, 3.1176167, -0.8290904, 0.7981117, 1.3247169, 0.2601586, 2.3465312, 5.093868],
        [-0.8408267, -0.07135493, 0.7438394, 0.7391747, 0.03970865, 0.021384388, 0.7929354, 0.09872948, 0.45426393, 1.5248951, -0.32449976, 2.5181572, 0.38039288],
    ],
]


def _hidden(x):
    return x / (1 + abs(x))


def _output(x):
    return x


def _think(values):
    for layer in LAYERS:
        activate = _output if layer is LAYERS[-1] else _hidden
        values = [activate(sum(w * v for w, v in zip(row, values)) - row[-1]) for row in layer]
    return values


def _push(dx, dy, mine, its, goal):
    """The push from one neighbour at offset (dx, dy). The network sees it in a frame that points at it."""
    distance, contact, tight = max(math.hypot(dx, dy), TINY), 2 * RADIUS, TIGHT * RADIUS
    ux, uy = dx / distance, dy / distance
    mine, its, goal = ((x * ux + y * uy, y * ux - x * uy) for x, y in (mine, its, goal))
    closeness = (SIGHT - distance) / contact
    tightness = 2 * tight / (max(distance - contact, 0) + tight)
    closing, passing = mine[0] - its[0], mine[1] - its[1]
    miss = distance * passing / ((math.hypot(closing, passing) + TINY) * LANE * contact)
    threat = max(closing, 0) * max(1 - miss * miss, 0)
    side = threat * miss / (abs(miss) + TIGHT)
    along, across = _think([closeness, tightness, *mine, *its, *goal, threat, side])
    return closeness * (along * ux - across * uy), closeness * (along * uy + across * ux)


def steer(x, y, vx, vy, goal_x, goal_y, width, height, neighbours):
    """The velocity (vx, vy) to ask for. Each neighbour is (x, y, vx, vy)."""
    distance = max(math.hypot(goal_x - x, goal_y - y), REACH)
    goal = (goal_x - x) / distance, (goal_y - y) / distance
    mine = vx / MAX_SPEED, vy / MAX_SPEED
    ax, ay = PULL * goal[0] - DRAG * mine[0], PULL * goal[1] - DRAG * mine[1]

    # A wall counts as an agent that stands in it.
    left, top, right, bottom = (max(gap + WALL_DEPTH * RADIUS, 1) for gap in (x, y, width - x, height - y))
    walls = [(-left, 0, 0, 0), (0, -top, 0, 0), (right, 0, 0, 0), (0, bottom, 0, 0)]
    for dx, dy, its_vx, its_vy in [(n[0] - x, n[1] - y, n[2], n[3]) for n in neighbours] + walls:
        if dx * dx + dy * dy < SIGHT * SIGHT:
            push_x, push_y = _push(dx, dy, mine, (its_vx / MAX_SPEED, its_vy / MAX_SPEED), goal)
            ax, ay = ax + push_x, ay + push_y

    vx, vy = vx + ax * MAX_ACCELERATION / TICK_RATE, vy + ay * MAX_ACCELERATION / TICK_RATE
    scale = MAX_SPEED / max(math.hypot(vx, vy), MAX_SPEED)
    return vx * scale, vy * scale

# ufo_evo checksum: dd8f7b875107abec
