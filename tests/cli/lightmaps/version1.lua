-- The scene of version1.lightmap, which stands for the files that users keep: never bake it again.
scene.settings { lightmap = "version1.lightmap" }
scene.environment { map = "none" }
scene.mesh { triangles = { -1, -1, 0, 1, -1, 0, 0, 1, 0 } }
scene.light { kind = "directional", color = { 1, 0.5, 0.25 }, intensity = 3 }
