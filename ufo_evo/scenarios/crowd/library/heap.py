"""A binary heap of numbered items, with the least key first."""

from ufo_evo.scenarios.crowd.library.grid import reserve


class Heap:
    size: int
    keys: list[float]
    items: list[int]


def reserve_heap(heap: Heap, most: int) -> bool:
    return reserve(heap.keys, most) and reserve(heap.items, most)


def heap_push(heap: Heap, item: int, key: float) -> None:
    keys = heap.keys
    items = heap.items
    slot = heap.size
    heap.size += 1
    while slot > 0:
        parent = int((slot - 1) * 0.5)
        if keys[parent] <= key:
            break
        keys[slot] = keys[parent]
        items[slot] = items[parent]
        slot = parent
    keys[slot] = key
    items[slot] = item


def heap_pop(heap: Heap) -> int:
    keys = heap.keys
    items = heap.items
    first = items[0]
    heap.size -= 1
    last = heap.size
    slot = 0
    while 2 * slot + 1 < last:
        child = 2 * slot + 1
        if keys[child + 1] < keys[child]:
            child += 1
        if keys[last] <= keys[child]:
            break
        keys[slot] = keys[child]
        items[slot] = items[child]
        slot = child
    keys[slot] = keys[last]
    items[slot] = items[last]
    return first
