renderVerdict();
renderBackends();
renderFindings();
renderMatrix();
renderPlots();
renderCases();
