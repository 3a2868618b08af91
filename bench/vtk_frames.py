"""VTK's side of the frame benchmark. Usage: vtk_frames.py points|triangles COUNT FRAMES OUT.png"""

import json
import statistics
import sys
import time

import vtkmodules.vtkRenderingOpenGL2  # noqa: F401 (registers the OpenGL classes)
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
from vtkmodules.vtkIOImage import vtkPNGWriter
from vtkmodules.vtkRenderingCore import (
    vtkActor,
    vtkPointGaussianMapper,
    vtkPolyDataMapper,
    vtkRenderer,
    vtkRenderWindow,
    vtkWindowToImageFilter,
)

import scene


def make_actor(kind: str, count: int) -> vtkActor:
    data, vertices, actor = vtkPolyData(), vtkPoints(), vtkActor()
    if kind == "points":
        positions, colors = scene.points(count)
        data.GetPointData().SetScalars(numpy_to_vtk(colors, deep=True))
        mapper = vtkPointGaussianMapper()  # at scale 0: plain points, without a list of cells
        mapper.SetScaleFactor(0)
        mapper.EmissiveOff()
        actor.GetProperty().LightingOff()
    else:
        positions, faces = scene.tin(count)
        cells = vtkCellArray()
        cells.SetData(3, numpy_to_vtkIdTypeArray(faces.ravel(), deep=True))
        data.SetPolys(cells)
        mapper = vtkPolyDataMapper()
    vertices.SetData(numpy_to_vtk(positions, deep=True))
    data.SetPoints(vertices)
    mapper.SetInputData(data)
    mapper.StaticOn()
    actor.SetMapper(mapper)
    return actor


def main(kind: str, count: str, frames: str, picture: str) -> None:
    renderer, window = vtkRenderer(), vtkRenderWindow()
    renderer.AddActor(make_actor(kind, int(count)))
    window.AddRenderer(renderer)
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(0)
    window.SetSize(scene.WIDTH, scene.HEIGHT)
    camera = renderer.GetActiveCamera()
    camera.SetViewAngle(45)
    camera.SetClippingRange(100, 5000)
    times = []
    for frame in range(scene.WARM_UP + int(frames)):
        start = time.perf_counter()
        eye, target = scene.camera(frame)
        camera.SetPosition(eye)
        camera.SetFocalPoint(target)
        camera.SetViewUp(0, 0, 1)
        window.Render()
        window.WaitForCompletion()
        times.append((time.perf_counter() - start) * 1000)

    capture, writer = vtkWindowToImageFilter(), vtkPNGWriter()
    capture.SetInput(window)
    capture.ReadFrontBufferOff()
    writer.SetInputConnection(capture.GetOutputPort())
    writer.SetFileName(picture)
    writer.Write()
    lines = window.ReportCapabilities().splitlines()
    adapter = next(line.split(":", 1)[1].strip() for line in lines if "renderer string" in line)
    print(json.dumps({"adapter": adapter, "frame_ms": statistics.median(times[scene.WARM_UP :])}))


if __name__ == "__main__":
    main(*sys.argv[1:])
