# An Open Job Description template, for Deadline Cloud or any other scheduler that takes one.
#
#   openjd run farm/openjd.yaml -p Scene=day.toml -p Folder=frames -p Chunks=16
specificationVersion: jobtemplate-2023-09
name: elements time-lapse
parameterDefinitions:
  - name: Scene
    description: The scene. The files that it names must reach the workers too.
    type: PATH
    objectType: FILE
    dataFlow: IN
  - name: Folder
    description: Takes the frames and video.mp4. Finished frames in it are kept.
    type: PATH
    objectType: DIRECTORY
    dataFlow: INOUT
  - name: Chunks
    description: How many tasks share the frames.
    type: INT
    minValue: 1
    default: 8
steps:
  - name: Render
    parameterSpace:
      taskParameterDefinitions:
        - name: Chunk
          type: INT
          range: "1-{{Param.Chunks}}"
    script:
      actions:
        onRun:
          command: elements
          args:
            - render
            - "{{Param.Scene}}"
            - "--output={{Param.Folder}}/####.png"
            - "--chunk={{Task.Param.Chunk}}/{{Param.Chunks}}"
            - --resume
          cancelation:
            mode: NOTIFY_THEN_TERMINATE
  - name: Encode
    dependencies:
      - dependsOn: Render
    script:
      actions:
        onRun:
          command: elements
          # Joins just the scene's frames, after holding each against the scene.
          args:
            - render
            - "{{Param.Scene}}"
            - "--output={{Param.Folder}}/####.png"
            - "--output={{Param.Folder}}/video.mp4"
            - --resume
