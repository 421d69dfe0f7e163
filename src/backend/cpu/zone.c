#include "backend/cpu/zone.h"

#include <string.h>

/* Nothing is run after a report. If a recorder made it, its tape is unfinished. */
static void enter(const weft_zone *zone, int role, const weft_launch *launch, const weft_seat *seat,
                  weft_rectangle r) {
    char *scratch = seat->scratch;
    if (weft_has_reported(launch))
        return;
    zone->entries[role](launch->params, launch->arrays, (char *)launch->results[0] + seat->result_offset,
                        launch->results, launch->report, scratch,
                        zone->has_tape ? scratch + zone->tape_start : NULL, r.x, r.x_end, r.y, r.y_end, r.z);
}

/* Along the tape's axes, `r` is at most a tile. Along the others the recorder takes its last cells, since a
 * tile that ends with them cannot be moved back out of the zone. */
static void play(const weft_zone *zone, const weft_launch *launch, const weft_seat *seat,
                 weft_rectangle *recorded, weft_rectangle r) {
    bool by_x = zone->tape_axes & WEFT_ALONG_X, by_y = zone->tape_axes & WEFT_ALONG_Y;
    weft_rectangle wanted = {by_x ? r.x : 0, by_x ? r.x_end : 1, by_y ? r.y : 0, by_y ? r.y_end : 1,
                             zone->tape_axes & WEFT_ALONG_Z ? r.z : 0};
    if (memcmp(recorded, &wanted, sizeof wanted) != 0)
        enter(zone, WEFT_RECORDER, launch, seat,
              (weft_rectangle){by_x ? r.x : r.x_end - 1, r.x_end, by_y ? r.y : r.y_end - 1, r.y_end, r.z});
    *recorded = wanted;
    enter(zone, WEFT_PLAYER, launch, seat, r);
}

void weft_run_zone(const weft_cpu_code *code, int zone, const weft_launch *launch, weft_seat *seat,
                   weft_rectangle r) {
    const weft_zone *own = &code->zones[zone];
    if (r.x >= r.x_end || r.y >= r.y_end)
        return;
    if (!own->has_tape) {
        enter(own, WEFT_PLAYER, launch, seat, r);
        return;
    }
    int64_t width = own->tape_axes & WEFT_ALONG_X ? own->tile_width : r.x_end - r.x;
    int64_t height = own->tape_axes & WEFT_ALONG_Y ? own->tile_height : r.y_end - r.y;
    for (int64_t y = r.y; y < r.y_end; y += height)
        for (int64_t x = r.x; x < r.x_end; x += width)
            play(own, launch, seat, &seat->recorded[zone],
                 (weft_rectangle){x, x + width < r.x_end ? x + width : r.x_end, y,
                                  y + height < r.y_end ? y + height : r.y_end, r.z});
}
