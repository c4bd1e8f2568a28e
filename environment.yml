# From this folder: micromamba create -f environment.yml (or conda env create -f environment.yml)
name: problem-sets
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - clarabel>=0.9
  - cvxpy>=1.6
  - hypothesis>=6.100
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter
  - jupyterlab>=4.2
  - matplotlib>=3.9
  - mistune>=3.0
  - mypy>=1.11
  - nbclient>=0.10
  - nbconvert>=7.16
  - nbformat>=5.10
  - nbqa>=1.9
  - nbval>=0.11
  - numpy>=2.0
  - packaging>=24.0
  - pandas>=2.2
  - pillow>=10.4
  - pooch>=1.8
  - psutil>=6.0
  - pygments>=2.18
  - pytest-xdist>=3.6
  - pytest>=8.2
  - pywavelets>=1.7
  - pyyaml>=6.0
  - rdata>=0.11
  - ruff>=0.6
  - scikit-learn>=1.6
  - scipy>=1.14
  - sympy>=1.13
  - pip
  - pip:
      # conda-forge lacks these; its playwright is the Node.js package.
      - axe-playwright-python>=0.1.4
      - django-static-mathjax>=3.2
      - mini-racer>=0.12
      - playwright>=1.45
      - -e .
