// OpenSceneGraph's side of frames.c, recentred by hand, in buffer objects. Cubes are one instanced
// draw. Usage: osg points|triangles|cubes COUNT WIDTH HEIGHT FRAMES OUT.ppm
#include "../scene.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <osg/Geometry>
#include <osg/Program>
#include <osg/VertexAttribDivisor>
#include <osgViewer/Viewer>

#include <fstream>

static void open_context(int width, int height)
{
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(1, &device,
                                                                                         &count);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLConfig config = nullptr;
    require(eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API) &&
                eglChooseConfig(display, wanted, &config, 1, &count) && count,
            "EGL has no OpenGL");
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    require(eglMakeCurrent(display, surface, surface,
                           eglCreateContext(display, config, EGL_NO_CONTEXT, nullptr)) != 0,
            "EGL gives no context");
}

static osg::Vec3Array *vectors(const double *xyz, size_t count)
{
    auto *array = new osg::Vec3Array;
    for (size_t i = 0; i < count; i++)
        array->push_back(osg::Vec3d(xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]));
    return array;
}

static osg::Vec3Array *scattered(size_t count)
{
    auto *array = new osg::Vec3Array;
    uint64_t seed = 1;
    for (osg::Vec3d at; array->size() < count; array->push_back(at))
        next_cube(&seed, at.ptr());
    return array;
}

static osg::Geometry *make_geometry(const std::string &kind, size_t count)
{
    auto *geometry = new osg::Geometry;
    osg::StateSet *state = geometry->getOrCreateStateSet();
    geometry->setUseDisplayList(false);
    geometry->setUseVertexBufferObjects(true);
    geometry->setCullingActive(false);
    if (kind == "points") {
        geometry->setVertexArray(scattered(count));
        geometry->addPrimitiveSet(new osg::DrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count)));
        state->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
        return geometry;
    }
    if (kind == "triangles") {
        tin ground = make_tin(count);
        geometry->setVertexArray(vectors(ground.positions, ground.vertex_count));
        geometry->addPrimitiveSet(new osg::DrawElementsUInt(
            GL_TRIANGLES, static_cast<unsigned>(3 * ground.triangle_count), ground.indices));
        free(ground.positions);
        free(ground.indices);
    } else {
        geometry->setVertexArray(vectors(cube_corners, 8));
        geometry->addPrimitiveSet(
            new osg::DrawElementsUInt(GL_TRIANGLES, 36, cube_faces, static_cast<int>(count)));
        geometry->setVertexAttribArray(1, scattered(count), osg::Array::BIND_PER_VERTEX);
        state->setAttribute(new osg::VertexAttribDivisor(1, 1));
    }
    auto *program = new osg::Program;
    program->addBindAttribLocation("place", 1);
    program->addShader(new osg::Shader(
        osg::Shader::VERTEX,
        "attribute vec3 place; varying vec3 at; void main() { vec4 p = gl_Vertex + vec4(place, "
        "0.0);"
        "at = (gl_ModelViewMatrix * p).xyz; gl_Position = gl_ModelViewProjectionMatrix * p; }"));
    program->addShader(new osg::Shader(
        osg::Shader::FRAGMENT,
        "varying vec3 at; void main() {"
        "gl_FragColor = vec4(0.2 + 0.8 * abs(normalize(cross(dFdx(at), dFdy(at))).z)); }"));
    state->setAttribute(program);
    return geometry;
}

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape)
{
    require(argc == 7, "Usage: osg points|triangles|cubes COUNT WIDTH HEIGHT FRAMES OUT.ppm");
    int width = std::stoi(argv[3]), height = std::stoi(argv[4]);
    open_context(width, height);
    osgViewer::Viewer viewer;
    viewer.setUpViewerAsEmbeddedInWindow(0, 0, width, height);
    viewer.setSceneData(make_geometry(argv[1], static_cast<size_t>(std::stod(argv[2]))));
    osg::Camera *camera = viewer.getCamera();
    camera->setClearColor({0, 0, 0, 1});
    camera->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    camera->setCullingMode(osg::Camera::NO_CULLING);
    camera->setProjectionMatrixAsPerspective(45, static_cast<double>(width) / height, 100, 5000);
    viewer.realize();
    std::vector<double> times(WARM_UP + std::stoul(argv[5]));
    for (size_t frame = 0; frame < times.size(); frame++) {
        double start = milliseconds();
        osg::Vec3d eye;
        eye_at(frame, eye.ptr());
        camera->setViewMatrixAsLookAt(eye, {SIDE / 2, SIDE / 2, 0}, {0, 0, 1});
        viewer.frame();
        glFinish();
        times[frame] = milliseconds() - start;
    }
    std::ofstream picture(argv[6]);
    std::string row(static_cast<size_t>(width) * 3, 0);
    picture << "P6 " << width << " " << height << " 255\n";
    for (int y = height - 1; y >= 0; y--) {
        glReadPixels(0, y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row.data());
        picture << row;
    }
    printf("{\"adapter\": \"%s\", \"ms\": %.3f}\n",
           reinterpret_cast<const char *>(glGetString(GL_RENDERER)),
           median(&times[WARM_UP], times.size() - WARM_UP));
    return 0;
}
