// Picks a square from C: one ray, one click, and the corner that the cursor snaps to.
#include <math.h>
#include <raypick/raypick.h>
#include <stdio.h>
#include <stdlib.h>

static void check(raypick_status status) {
    if (status == RAYPICK_OK) return;
    fprintf(stderr, "raypick: %s\n", raypick_last_error());
    exit(EXIT_FAILURE);
}

int main(void) {
    const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    raypick_mesh* mesh;
    raypick_scene* scene;
    raypick_object_id square;
    check(raypick_mesh_create(positions, 4, indices, 2, &mesh));
    check(raypick_scene_create(&scene));
    check(raypick_scene_add(scene, mesh, NULL, &square));
    check(raypick_scene_commit(scene));
    raypick_mesh_destroy(mesh);  // The scene keeps its share.

    const raypick_ray ray = {{0.5, -0.5, 2}, {0, 0, -1}, 0, INFINITY};
    raypick_hit hit;
    check(raypick_raycast(scene, &ray, 1, &hit, NULL));
    printf("the ray hits triangle %u at t = %g\n", (unsigned)hit.triangle, hit.t);

    raypick_perspective view;
    raypick_camera* camera;
    check(raypick_perspective_init(&view, sizeof view));
    view.eye[2] = 5;
    view.width = view.height = 600;
    check(raypick_camera_create_perspective(&view, &camera));

    const float cursor[] = {160, 158};
    check(raypick_pick(scene, camera, cursor, 1, &hit, NULL));
    printf("the click is on %s\n", hit.object == square ? "the square" : "nothing");

    raypick_snap_result snap;
    check(raypick_snap(scene, camera, cursor, 1, &snap, NULL, NULL));
    printf("it snaps to (%g, %g, %g)\n", snap.point[0], snap.point[1], snap.point[2]);

    raypick_camera_destroy(camera);
    raypick_scene_destroy(scene);
    return 0;
}
