"""Whether a line meets a segment (M1), in whole tenths of a millimetre, so that nothing is rounded."""

METRE = 10_000
MILLIMETRE = 10


def read_segment(message):
    x1, y1, x2, y2 = (round(METRE * value) for value in (message.x1, message.y1, message.x2, message.y2))
    return (x1, y1), (x2, y2)


def _cross(origin, one, other):
    return (one[0] - origin[0]) * (other[1] - origin[1]) - (one[1] - origin[1]) * (other[0] - origin[0])


def _dot(origin, one, other):
    return (one[0] - origin[0]) * (other[0] - origin[0]) + (one[1] - origin[1]) * (other[1] - origin[1])


def is_near(point, segment):
    """Whether the point is within 1 mm of the segment."""
    start, end = segment
    along, length_squared = _dot(start, end, point), _dot(start, end, end)
    if 0 < along < length_squared:
        return _cross(start, end, point) ** 2 <= MILLIMETRE**2 * length_squared
    return min(_dot(point, start, start), _dot(point, end, end)) <= MILLIMETRE**2


def _separates(segment, points):
    return _cross(*segment, points[0]) * _cross(*segment, points[1]) < 0


def meets(line, segment):
    for axis in 0, 1:
        ours, theirs = (line[0][axis], line[1][axis]), (segment[0][axis], segment[1][axis])
        if min(ours) > max(theirs) + MILLIMETRE or min(theirs) > max(ours) + MILLIMETRE:
            return False
    if _separates(line, segment) and _separates(segment, line):
        return True
    return any(is_near(end, segment) for end in line) or any(is_near(end, line) for end in segment)
