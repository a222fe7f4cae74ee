format: jb-book
root: lectures/index
parts:
  - caption: Lectures
    chapters:
      - file: lectures/week01_learning
      - file: lectures/week02_pca
      - file: lectures/week03_regression
        sections:
          - file: lectures/week03_material_law
      - file: lectures/week04_neurons
      - file: lectures/week05_backprop
      - file: lectures/week06_optimization
      - file: lectures/overfitting_sample
      - file: lectures/week07_overfitting
        sections:
          - file: lectures/week07_bias_variance
          - file: lectures/week07_regularizers
      - file: lectures/week08_likelihood
      - file: lectures/week09_convolutions
      - file: lectures/week10_autoencoders
      - file: lectures/week11_clustering
      - file: lectures/week12_uncertainty
      - file: lectures/week13_physics_informed
      - file: lectures/week14_explainability
  - caption: Case studies
    chapters:
      - file: lectures/case_alloys
      - file: lectures/case_campaign
      - file: lectures/case_segmentation
      - file: lectures/case_diffraction
      - file: lectures/case_potential
  - caption: Your own data
    chapters:
      - file: lectures/own_curve
      - file: lectures/own_table
      - file: lectures/own_images
      - file: lectures/own_masks
  - caption: For marks
    chapters:
      - file: lectures/homework
      - file: lectures/project
  - caption: Reference
    chapters:
      - file: lectures/setup
      - file: lectures/glossary
      - file: lectures/data
      - file: lectures/api
      - file: lectures/bibliography
      - file: lectures/instructors
