#include "pick/camera/rasteriser.hpp"

#include <GL/osmesa.h>

#include <array>
#include <cmath>
#include <memory>
#include <stdexcept>

namespace raypick::test {
namespace {

void require_gl(bool condition, const char* failure) {
    if (!condition) throw std::runtime_error(failure);
}

// The id goes in the colour: the object plus one in red, and the triangle in green and blue.
void draw_object(const Scene& scene, ObjectId object, const glm::dmat4& view) {
    const glm::dmat4 view_from_object = view * scene.transform(object);
    glLoadMatrixd(&view_from_object[0][0]);
    const auto draw_each = [&](GLenum mode, std::size_t count, int corners,
                               const auto& position_of) {
        glBegin(mode);
        for (std::size_t i = 0; i < count; ++i) {
            glColor3ub(static_cast<GLubyte>(static_cast<unsigned>(object) + 1),
                       static_cast<GLubyte>(i >> 8), static_cast<GLubyte>(i));
            for (int corner = 0; corner < corners; ++corner) {
                const glm::dvec3 position = position_of(i, corner);
                glVertex3d(position.x, position.y, position.z);
            }
        }
        glEnd();
    };
    if (scene.kind(object) == ObjectKind::points) {
        const Points points = scene.points(object);
        glPointSize(points.size_px());
        draw_each(GL_POINTS, points.point_count(), 1,
                  [&](std::size_t i, int) { return points.position(i); });
    } else if (scene.kind(object) == ObjectKind::lines) {
        const Lines lines = scene.lines(object);
        glLineWidth(lines.width_px());
        draw_each(GL_LINES, lines.segment_count(), 2,
                  [&](std::size_t i, int end) { return lines.position(lines.segments()[i][end]); });
    } else {
        const Mesh mesh = scene.mesh(object);
        draw_each(GL_TRIANGLES, mesh.triangle_count(), 3, [&](std::size_t i, int corner) {
            return mesh.position(mesh.triangles()[i][corner]);
        });
    }
}

bool has_negative_depths(DepthRange range) {
    return range == DepthRange::minus_one_to_one || range == DepthRange::one_to_minus_one;
}

void set_depth_test(DepthRange range) {
    const auto clip_control =
        reinterpret_cast<PFNGLCLIPCONTROLPROC>(OSMesaGetProcAddress("glClipControl"));
    require_gl(clip_control != nullptr, "OSMesa has no glClipControl");
    clip_control(GL_LOWER_LEFT,
                 has_negative_depths(range) ? GL_NEGATIVE_ONE_TO_ONE : GL_ZERO_TO_ONE);
    const bool reversed = range == DepthRange::one_to_zero || range == DepthRange::one_to_minus_one;
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(reversed ? GL_GREATER : GL_LESS);
    glClearDepth(reversed ? 0 : 1);
}

}  // namespace

Drawing draw(const Scene& scene, const Matrices& camera) {
    const auto width = static_cast<std::size_t>(camera.width);
    const auto height = static_cast<std::size_t>(camera.height);
    std::vector<std::array<GLubyte, 4>> colours(width * height);
    const std::unique_ptr<osmesa_context, void (*)(OSMesaContext)> context(
        OSMesaCreateContextExt(OSMESA_RGBA, 24, 0, 0, nullptr), OSMesaDestroyContext);
    require_gl(context && OSMesaMakeCurrent(context.get(), colours.data(), GL_UNSIGNED_BYTE,
                                            camera.width, camera.height) == GL_TRUE,
               "OSMesa gave no context");

    glViewport(0, 0, camera.width, camera.height);
    glDisable(GL_DITHER);
    glShadeModel(GL_FLAT);
    set_depth_test(camera.depth_range);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixd(&camera.projection[0][0]);
    glMatrixMode(GL_MODELVIEW);
    for (const ObjectId object : scene.objects()) draw_object(scene, object, camera.view);
    glFinish();

    std::vector<GLfloat> depths(colours.size());
    glReadPixels(0, 0, camera.width, camera.height, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
    GLint subpixel_bits = 0;
    glGetIntegerv(GL_SUBPIXEL_BITS, &subpixel_bits);
    require_gl(glGetError() == GL_NO_ERROR, "OpenGL reported an error");

    Drawing drawing{std::vector<Fragment>(colours.size()), std::ldexp(1.0, -subpixel_bits)};
    for (std::size_t i = 0; i < colours.size(); ++i) {
        const auto [red, green, blue, alpha] = colours[i];
        if (red == 0) continue;
        // The first row in memory is at NDC y = -1: OpenGL's bottom, and Vulkan's top.
        const std::size_t row = camera.y_down ? i / width : height - 1 - i / width;
        drawing.rows_from_the_top[row * width + i % width] = {
            ObjectId{red - 1U}, green * 256U + blue,
            has_negative_depths(camera.depth_range) ? 2.0 * depths[i] - 1 : depths[i]};
    }
    return drawing;
}

}  // namespace raypick::test
